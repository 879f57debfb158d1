# The installed tree and its packages. The programs find their files by relative paths, so the
# layout is fixed and the tree may be moved.

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/movenextConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(cmake/movenext.pc.in movenext.pc @ONLY)

install(TARGETS movenext movenext-cc DESTINATION bin)
install(TARGETS movenext_runtime DESTINATION lib/movenext)
install(DIRECTORY runtime/ DESTINATION share/movenext PATTERN ".clang-*" EXCLUDE)
install(FILES cmake/movenextConfig.cmake cmake/MovenextLower.cmake
  "${PROJECT_BINARY_DIR}/movenextConfigVersion.cmake" DESTINATION lib/cmake/movenext)
install(FILES "${PROJECT_BINARY_DIR}/movenext.pc" DESTINATION lib/pkgconfig)
install(FILES docs/man/movenext.1 docs/man/movenext-cc.1 DESTINATION share/man/man1)
install(FILES LICENSE DESTINATION share/doc/movenext RENAME copyright)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The movenext project")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers, which the parse reads, are in no library's package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${MOVENEXT_LLVM_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler")
include(CPack)
