// Generator, enumerable and AsyncGenerator.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <algorithm>
#include <numeric>
#if __cplusplus > 201703L
#include <ranges>
#endif

#include "support.h"

namespace test {
namespace {

using AsyncGenerator = OnManualContext;

mn::Generator<int> count_to(int last, Census::Token token = nullptr) {
  const Census::Token local = std::move(token);
  for (int i = 1; i <= last; ++i) co_yield i;
}

TEST(Generator, RunsOnlyAsFarAsItIsAsked) {
  int steps = 0;
  auto endless = [&]() -> mn::Generator<int> {
    for (;;) co_yield ++steps;
  };
  auto numbers = endless();
  EXPECT_EQ(steps, 0);
  EXPECT_EQ(*numbers.begin(), 1);
  auto position = numbers.begin();
  EXPECT_EQ(*position++, 1);
  EXPECT_EQ(steps, 2);
}

TEST(Generator, WorksWithTheStandardAlgorithms) {
  auto numbers = count_to(5);
  EXPECT_EQ(*std::find(numbers.begin(), numbers.end(), 3), 3);
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 12);
  EXPECT_TRUE(numbers.begin() == numbers.end());
}

#ifdef __cpp_lib_ranges
TEST(Generator, WorksWithRanges) {
  static_assert(std::ranges::input_range<mn::Generator<std::unique_ptr<int>>>);
  std::vector<int> evens;
  for (const int n :
       count_to(9) | std::views::filter([](int i) { return i % 2 == 0; }) | std::views::take(2))
    evens.push_back(n);
  EXPECT_EQ(evens, (std::vector{2, 4}));
}
#endif

TEST(Generator, YieldsMoveOnlyValuesAndReferences) {
  auto pointers = []() -> mn::Generator<std::unique_ptr<int>> {
    co_yield std::make_unique<int>(1);
  };
  std::unique_ptr<int> kept;
  for (auto& pointer : pointers()) kept = std::move(pointer);
  EXPECT_EQ(*kept, 1);

  auto references = [&]() -> mn::Generator<int&> { co_yield *kept; };
  for (int& value : references()) value = 2;
  EXPECT_EQ(*kept, 2);
}

TEST(Generator, AConsumerCannotMoveFromALocal) {
  auto repeat = []() -> mn::Generator<std::string> {
    std::string word = "again";
    co_yield word;
    co_yield word;
  };
  std::vector<std::string> words;
  for (auto& word : repeat()) words.push_back(std::move(word));
  EXPECT_EQ(words, (std::vector<std::string>{"again", "again"}));
}

TEST(Generator, EndsItsLocalsWhenALoopIsLeftEarly) {
  const Census census;
  for (const int n : count_to(5, census.token())) {
    EXPECT_EQ(census.alive(), 1);
    if (n == 2) break;
  }
  EXPECT_EQ(census.alive(), 0);
}

TEST(Generator, ThrowsAtTheStepThatFails) {
  auto failing = []() -> mn::Generator<int> {
    co_yield 1;
    throw Failure("second step");
  };
  auto numbers = failing();
  auto position = numbers.begin();
  EXPECT_THROW(++position, Failure);
  EXPECT_TRUE(position == numbers.end());
}

TEST(Enumerable, StartsAfreshForEachLoop) {
  const Census census;
  const auto numbers = mn::enumerable(count_to, 3, census.token());
  std::string pairs;
  for (const int a : numbers) {
    for (const int b : numbers) {
      if (b > a) break;
      pairs += std::to_string(10 * a + b) + ' ';
    }
  }
  EXPECT_EQ(pairs, "11 21 22 31 32 33 ");
  EXPECT_EQ(census.alive(), 1);
}

mn::AsyncGenerator<int> one_then(mn::Task<int> task, Census::Token /*token*/ = nullptr) {
  const int one = 1;
  co_yield one;
  co_yield co_await task;
}

TEST_F(AsyncGenerator, YieldsAtOnceOrAfterAnAwait) {
  const mn::TaskCompletionSource<int> source;
  auto numbers = one_then(source.task());
  EXPECT_EQ(numbers.next().get(), 1);
  auto second = numbers.next();
  EXPECT_THROW(second.wait(), mn::DeadlockError);
  EXPECT_THROW(numbers.next().detach(), std::logic_error);
  source.set_result(2);
  context->drain();
  EXPECT_EQ(second.get(), 2);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

TEST_F(AsyncGenerator, ThrowsOnceAndEnds) {
  auto numbers = one_then(mn::from_exception<int>(failure()));
  EXPECT_EQ(numbers.next().get(), 1);
  EXPECT_THROW(numbers.next().get(), Failure);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

TEST_F(AsyncGenerator, MayBeDroppedAtAYieldOrInTheMiddleOfAStep) {
  const Census census;
  EXPECT_EQ(one_then(mn::from_result(0), census.token()).next().get(), 1);
  EXPECT_EQ(census.alive(), 0);

  const mn::TaskCompletionSource<int> source;
  auto numbers = one_then(source.task(), census.token());
  numbers.next().detach();
  auto second = numbers.next();
  numbers = {};
  EXPECT_EQ(census.alive(), 1);
  source.set_result(2);
  context->drain();
  EXPECT_EQ(second.get(), 2);
  EXPECT_EQ(census.alive(), 0);
}

TEST_F(AsyncGenerator, YieldsMoveOnlyValuesAndReferences) {
  auto pointers = []() -> mn::AsyncGenerator<std::unique_ptr<int>> {
    co_yield std::make_unique<int>(1);
  };
  EXPECT_EQ(**pointers().next().get(), 1);
  int target = 0;
  auto references = [&]() -> mn::AsyncGenerator<int&> { co_yield target; };
  EXPECT_EQ(references().next().get(), &target);
}

TEST_F(AsyncGenerator, FailsAStepThatOutlivesItsLoop) {
  const mn::TaskCompletionSource<int> source;
  auto numbers = one_then(source.task());
  numbers.next().detach();
  mn::Task<std::optional<int>> second;
  mn::EventLoop().run([&] { second = numbers.next(); });
  source.set_result(2);
  EXPECT_THROW(second.get(), mn::BrokenPromise);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

}  // namespace
}  // namespace test
