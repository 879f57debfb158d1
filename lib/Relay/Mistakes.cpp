//===- Mistakes.cpp - What a machine may hide -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mistakes.h"

namespace movenext {

// Relay.cpp fills in the words in capitals from the user's code.
static constexpr Mistake Table[] = {
    {"unused-variable", "", "unused-variable",
     "int g(); void f() { int n = g(); }"},
    {"unused-parameter", "", "unused-parameter", "void f(int n) {}"},
    {"unused-but-set-variable", "", "unused-but-set-variable",
     "int g(); void f() { int n = 0; n ASSIGN g(); }"},
    {"unused-but-set-parameter", "", "unused-but-set-parameter",
     "int g(); void f(int n) { n ASSIGN g(); }"},
    {"unused-local-typedef", "", "unused-local-typedef",
     "void f() { typedef int t; }"},
    {"unused-label", "", "unused-label", "void f() { here:; }"},
    {"unused-lambda-capture", "is not used", "", "void f(int n) { [n] {}(); }"},
    {"unused-result", "nodiscard", "unused-result",
     "[[nodiscard]] int g(); void f() { g(); }"},
    {"unused-result", "warn_unused_result", "unused-result",
     "__attribute__((warn_unused_result)) int g(); void f() { g(); }"},
    {"unused-value", "nodiscard", "unused-result",
     "struct [[nodiscard]] s {}; s g(); void f() { g(); }"},
    {"unused-value", "expression result unused", "unused-value",
     "int g(); void f(int n) { n + g(); }"},
    {"unused-comparison", "", "unused-value",
     "int g(); void f(int n) { n == g(); }"},
    {"shadow", "a local variable", "shadow",
     "void g(void*); void f(int n) { g(&n); { TYPE n; g(&n); } }"},
    {"shadow-uncaptured-local", "", "shadow",
     "void g(void*); void f(int n) { g(&n); [] { TYPE n; g(&n); }(); }"},
    {"shadow", "global namespace", "shadow",
     "int n; int f() { int n = 0; return n; }"},
    {"shadow", "a variable in", "shadow",
     "namespace a { int n; namespace b { int f() { int n = 0; return n; } } }"},
    {"shadow", "a field", "shadow",
     "struct s { int n; int f() { int n = 0; return n; } };"},
    {"shadow", "a static data member", "shadow",
     "struct s { static int n; int f() { int n = 0; return n; } };"},
    {"uninitialized", "own initialization", "init",
     "int f() { int n = n + 1; return n; }"},
    {"uninitialized", "when used here", "uninitialized",
     "int f() { int n; return n; }"},
    {"sometimes-uninitialized", "", "uninitialized",
     "int g(); int f(bool b) { int n; if (b) n = g(); g(); return n; }"},
    {"conditional-uninitialized", "", "",
     "int g(); int f() { int n; while (g()) n = 1; return n; }"},
    {"implicit-fallthrough", "unannotated", "implicit-fallthrough",
     "int g(); void f(int n) { switch (n) { case 1: g(); COMMENT case 2: g(); "
     "} }"},
    {"c++11-narrowing", "constant expression evaluates", "narrowing",
     "char f() { char c{1000}; return c; }"},
    {"c++11-narrowing", "", "narrowing",
     "int f(double d) { int n{d}; return n; }"},
    {"c++11-narrowing-const-reference", "", "narrowing",
     "struct s { int n; }; void g(const s&); void f(double d) { g({d}); }"},
    {"return-type", "does not return a value", "return-type",
     "int f(int n) { if (n) return n; }"},
    {"misleading-indentation", "", "misleading-indentation",
     "void g(); void f(int n) {\n  if (n)\n    g();\n    g();\n}"},
    {"parentheses", "result of an assignment", "parentheses",
     "int g(); void f(int n) { if (n = g()) g(); }"},
    {"logical-op-parentheses", "", "parentheses",
     "bool g(); bool f() { return g() && g() || g(); }"},
    {"deprecated-declarations", "", "deprecated-declarations",
     "[[deprecated]] void g(); void f() { g(); }"},
    {"array-bounds", "past the end", "array-bounds",
     "void g(int*); int f() { int a[2]; g(a); return a[2]; }"},
    {"switch", "not handled", "switch",
     "enum e { a, b }; void f(e v) { switch (v) { case a: break; } }"},
    {"switch-enum", "", "switch-enum",
     "enum e { a, b }; void f(e v) { switch (v) { case a: break; default: "
     "break; } }"},
    {"switch-default", "", "switch-default",
     "void f(int n) { switch (n) { case 1: break; } }"},
    {"empty-body", "if statement", "empty-body", "void f(int n) { if (n); }"},
    {"missing-braces", "", "missing-braces",
     "struct s { int a[2]; int b; }; int f() { s v = {1, 2, 3}; return v.b; }"},
    {"unsequenced", "", "sequence-point", "int f(int n) { return n++ + n++; }"},
    {"invalid-offsetof", "", "invalid-offsetof",
     "struct s { virtual ~s(); int n; }; bool f() { return "
     "__builtin_offsetof(s, n); }"},
    {"shorten-64-to-32", "", "conversion",
     "int f(long long n) { int m = n; return m; }"},
    {"float-conversion", "turns floating-point number into integer",
     "conversion", "int f(double d) { int n = d; return n; }"},
    {"range-loop-construct", "creates a copy from type", "range-loop-construct",
     "struct s { s(const s&); }; void g(const s&); void f(s (&a)[2]) { for "
     "(const s v : a) g(v); }"},
};

llvm::ArrayRef<Mistake> mistakes() { return Table; }

} // namespace movenext
