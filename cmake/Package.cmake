# Lets outside projects find Nacre, installed or in its build folder.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(NacreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(library_file "\${CMAKE_CURRENT_LIST_DIR}/lib/libnacre.so")
set(header_folder ${PROJECT_SOURCE_DIR})
configure_file(cmake/NacreConfig.cmake.in NacreConfig.cmake @ONLY)
configure_file(cmake/Plugin.cmake Plugin.cmake COPYONLY)

set(library_file "\${CMAKE_CURRENT_LIST_DIR}/../../libnacre.so")
set(header_folder "\${CMAKE_CURRENT_LIST_DIR}/../../../include/nacre")
configure_file(cmake/NacreConfig.cmake.in to_install/NacreConfig.cmake @ONLY)

set_target_properties(nacre nacre_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS nacre nacre_cli RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY core bsdf lights integrators io app DESTINATION include/nacre FILES_MATCHING PATTERN *.h PATTERN cli EXCLUDE
  PATTERN guided EXCLUDE PATTERN simd EXCLUDE PATTERN opening.h EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/to_install/NacreConfig.cmake ${PROJECT_BINARY_DIR}/NacreConfigVersion.cmake
  cmake/Plugin.cmake DESTINATION lib/cmake/Nacre)
install(DIRECTORY scenes examples docs DESTINATION share/nacre PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/nacre)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME nacre)
include(CPack)
