// A list whose elements hold their own links, so that it never allocates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_LIST_H
#define MN_DETAIL_LIST_H

namespace mn::detail {

struct Link {
  Link* previous = nullptr;
  Link* next = nullptr;

  /// Leaves the list that it is in.
  void unlink() const noexcept {
    previous->next = next;
    next->previous = previous;
  }
};

/// `T` derives from `Link`. The list owns nothing, and does no locking.
template <class T>
class List {
 public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() = default;

  bool empty() const noexcept { return ends_.next == &ends_; }
  /// These are null if there is no such element.
  T* front() const noexcept { return element(ends_.next); }
  T* back() const noexcept { return element(ends_.previous); }
  T* after(const Link& link) const noexcept { return element(link.next); }

  void push_back(T& item) noexcept { append(item, item); }
  T* pop_front() noexcept { return take(front()); }
  T* pop_back() noexcept { return take(back()); }

  /// Moves every element of `other` to the back.
  void splice(List& other) noexcept {
    if (other.empty()) return;
    append(*other.ends_.next, *other.ends_.previous);
    other.ends_ = {&other.ends_, &other.ends_};
  }

 private:
  T* element(Link* link) const noexcept { return link == &ends_ ? nullptr : static_cast<T*>(link); }

  static T* take(T* item) noexcept {
    if (item) item->Link::unlink();
    return item;
  }

  void append(Link& first, Link& last) noexcept {
    first.previous = ends_.previous;
    last.next = &ends_;
    ends_.previous->next = &first;
    ends_.previous = &last;
  }

  Link ends_{&ends_, &ends_};
};

}  // namespace mn::detail

#endif  // MN_DETAIL_LIST_H
