// Finds the process's one runtime, among all the copies of its code.
//
// Symbols cannot do that: a program exports none by default, and a library may hide its own. So
// each copy puts a note in its ELF file, which leads to its pointer to the `Process`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "process.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>

// With an old C library, a program that opens no plugin has no dlsym.
#pragma weak dlsym

namespace mn::detail {

/// What the note points at.
struct RuntimeCopy {
  std::uint64_t layout;
  std::atomic<Process*> process;  // Until it is set, the file may be only half loaded.
  std::atomic<bool>* counts_calls;
};

namespace {

/// Copies that disagree on this keep apart. Raise it when any shared type changes its meaning.
constexpr std::uint64_t layout_version = 1;
constexpr std::uint64_t own_layout = layout_version << 48 | std::uint64_t{sizeof(Process)} << 24 |
                                     sizeof(ThreadData) << 12 | sizeof(TaskState);

}  // namespace

std::atomic<bool> counts_calls{false};

extern "C" {
[[gnu::used, gnu::visibility("hidden")]] RuntimeCopy mn_runtime_copy{
    own_layout, {nullptr}, &counts_calls};
}

asm(R"(
  .pushsection .note.movenext, "a", %note
  .balign 4
  .long 9, 4, 1
  .asciz "movenext"
  .balign 4
  .long mn_runtime_copy - .
  .popsection)");

__thread Thread* attached_thread = nullptr;

namespace {

/// The copy that one of these notes leads to, if it has this one's layout.
const RuntimeCopy* copy_among(const char* note, const char* end) noexcept {
  constexpr std::string_view name("movenext", sizeof "movenext");
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (ElfW(Nhdr) header; note + sizeof header <= end; note += padded(header.n_descsz)) {
    std::memcpy(&header, note, sizeof header);
    const std::string_view owner(note + sizeof header, header.n_namesz);
    note = owner.data() + padded(owner.size());
    if (note >= end || owner != name) continue;
    std::int32_t distance = 0;
    std::memcpy(&distance, note, sizeof distance);
    const auto* copy = reinterpret_cast<const RuntimeCopy*>(note + distance);
    if (copy->layout == own_layout) return copy;
  }
  return nullptr;
}

/// Calls `visit(copy, name of its file)`.
template <class Visit>
void for_each_copy(Visit visit) noexcept {
  const auto read_file = [](dl_phdr_info* file, std::size_t, void* visitor) {
    for (const auto* part = file->dlpi_phdr; part != file->dlpi_phdr + file->dlpi_phnum; ++part) {
      if (part->p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const auto* notes = reinterpret_cast<const char*>(file->dlpi_addr + part->p_vaddr);
      if (const RuntimeCopy* copy = copy_among(notes, notes + part->p_memsz))
        (*static_cast<Visit*>(visitor))(*copy, file->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(read_file, &visit);
}

/// The data is tidied when its thread ends, but never destroyed: later destructors may use it.
ThreadData& make_thread_data(Process& process) noexcept {
  struct Tidy {
    ~Tidy() {
      ContextPtr().swap(thread.context);
      thread.flow = {};
      thread.blocks.close();
    }
    ThreadData& thread;
  };
  alignas(ThreadData) thread_local std::array<char, sizeof(ThreadData)> storage;
  thread_local ThreadData& data = *::new (storage.data()) ThreadData(process);
  thread_local const Tidy tidy{data};
  return data;
}

/// The pool may be in a library's code even after its last task has finished.
void keep_loaded(const char* library) noexcept {
  // To name dlopen would draw a warning from every static link.
  if (void* open = dlsym ? dlsym(RTLD_DEFAULT, "dlopen") : nullptr)
    reinterpret_cast<decltype(&dlopen)>(open)(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/// This runs while the copy's file is being loaded, so no two copies are here at once.
Process& find_process() noexcept {
  if (Process* known = mn_runtime_copy.process) return *known;
  Process* process = nullptr;
  const char* own_file = nullptr;
  for_each_copy([&](const RuntimeCopy& copy, const char* file) {
    if (&copy == &mn_runtime_copy) own_file = file;
    if (!process) process = copy.process;
  });
  if (!process) {
    alignas(Process) static std::array<char, sizeof(Process)> storage;
    process = ::new (storage.data()) Process;
    process->thread_data = make_thread_data;
  }
  if (own_file && *own_file) keep_loaded(own_file);
  mn_runtime_copy.process = process;
  if (process->counts_calls) counts_calls = true;
  return *process;
}

// `atexit` alone would let running work see the end of statics made after the pool started. The
// main thread's thread-locals are destroyed before any static is.
[[maybe_unused]] const bool joined_process = []() noexcept {
  struct Guard {
    ~Guard() { process().pool.shut_down_for_exit(); }
  };
  find_process();
  if (syscall(SYS_gettid) != getpid()) return false;  // Another thread has called `dlopen`.
  this_thread();
  thread_local const Guard guard;
  return true;
}();

}  // namespace

void start_counting_calls() noexcept {
  process().counts_calls = true;
  for_each_copy([](const RuntimeCopy& copy, const char*) {
    if (copy.process) *copy.counts_calls = true;
  });
  process().all_count_calls = true;
}

Thread* attach_thread() noexcept {
  Process& process = find_process();
  return attached_thread = &process.thread_data(process);
}

}  // namespace mn::detail
