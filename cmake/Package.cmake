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

# CMake would otherwise pad the build's RPATH with an empty entry, which stands for the current folder.
set_target_properties(nacre nacre_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS nacre nacre_cli RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
foreach(level ${NACRE_LEVELS})
  set_target_properties(nacre_${level} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS nacre_${level} LIBRARY DESTINATION lib/glibc-hwcaps/${level})
endforeach()
# A header that is installed is released, and must stay. Any other is private.
file(STRINGS cmake/installed-headers.txt headers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/installed-headers.txt)
foreach(header ${headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/nacre/${folder})
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/to_install/NacreConfig.cmake ${PROJECT_BINARY_DIR}/NacreConfigVersion.cmake
  cmake/Plugin.cmake DESTINATION lib/cmake/Nacre)
install(DIRECTORY scenes examples docs DESTINATION share/nacre PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md LICENSE lights/sky/hosek_wilkie_licence.txt DESTINATION share/nacre)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME nacre)
include(CPack)
