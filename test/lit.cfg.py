"""Configures lit. Run it on build/test, or on a file or folder below that.

-Dcxx=COMPILER chooses the compiler that the tests call %cxx.
"""
# ruff: noqa: F821 (lit provides `config` and `lit_config`)

import os
import shlex
import shutil

import lit.formats

config.name = "movenext"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "runtime", "unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

bin_dir = os.path.join(config.build_dir, "bin")
config.environment["PATH"] = os.pathsep.join(
    [bin_dir, config.llvm_bin_dir, config.environment["PATH"]]
)
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.environment["CCACHE_DIR"] = os.path.join(config.test_exec_root, "ccache")

if shutil.which("nvcc"):
    config.available_features.add("nvcc")

for name, value in [
    ("%movenext-cc", os.path.join(bin_dir, "movenext-cc")),
    ("%movenext", os.path.join(bin_dir, "movenext")),
    ("%cxx", lit_config.params.get("cxx", "g++")),
    ("%clangxx", os.path.join(config.llvm_bin_dir, "clang++")),
    ("%inputs", os.path.join(config.test_source_root, "Inputs")),
    ("%root", config.source_dir),
    ("%build", config.build_dir),
]:
    config.substitutions.append((name, shlex.quote(value)))
