// The lists in which tasks wait.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_LINK_H
#define MN_BARE_LINK_H

namespace mn {
namespace bare {
namespace detail {

/// A member of a circular list, which leaves it when it is destroyed. A copy is in no list.
///
/// A small processor has few tasks and little memory, so there a link is one word, and finds its
/// predecessor by going round.
class Link {
 public:
  constexpr Link() noexcept {}
  constexpr Link(const Link&) noexcept {}
  Link& operator=(const Link&) = delete;
  ~Link() { unlink(); }

  bool alone() const noexcept { return next_ == this; }
  Link& next() const noexcept { return *next_; }

  /// For these two, `link` must be in no list.
  void push_front(Link& link) noexcept {
    link.lead_to(*next_);
    lead_to(link);
  }
  void push_back(Link& link) noexcept { previous().push_front(link); }

  Link& pop_front() noexcept {
    Link& first = *next_;
    lead_to(*first.next_);
    first.lead_to(first);
    return first;
  }
  void unlink() noexcept { previous().pop_front(); }

 private:
#if __SIZEOF_POINTER__ > 4
  Link& previous() noexcept { return *previous_; }
  void lead_to(Link& link) noexcept { (next_ = &link)->previous_ = this; }

  Link* previous_ = this;
#else
  Link& previous() noexcept {
    Link* link = this;
    while (link->next_ != this) link = link->next_;
    return *link;
  }
  void lead_to(Link& link) noexcept { next_ = &link; }
#endif

  Link* next_ = this;
};

}  // namespace detail

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_LINK_H
