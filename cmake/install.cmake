# What `cmake --install` puts where, and the .deb that CPack makes of it.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DOCDIR share/doc/rtrender)
include(GNUInstallDirs)

install(TARGETS rt)
install(TARGETS rtrender rtrender_static EXPORT rtrender
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/rt TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rtrender)
install(EXPORT rtrender NAMESPACE rt:: FILE rtrender-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(rtrender-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rtrender-config-version.cmake DESTINATION ${package_folder})

# Paths in rtrender.pc start from the file itself, so that the installed tree can be moved.
file(RELATIVE_PATH headers_from_libraries
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " private_libraries)
configure_file(cmake/rtrender.pc.in rtrender.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rtrender.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${PROJECT_BINARY_DIR}/src/cli/manual)
install(FILES ${manual}/rt.man RENAME rt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/rt.bash RENAME rt DESTINATION ${data}/bash-completion/completions)
install(FILES ${manual}/rt.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in one folder under /usr, and in another under /usr/local.
install(FILES ${manual}/rt.zsh RENAME _rt DESTINATION ${data}/zsh/site-functions)
install(FILES ${manual}/rt.zsh RENAME _rt DESTINATION ${data}/zsh/vendor-completions)

install(FILES docs/scene.schema.json DESTINATION ${data}/rt)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs/ examples TYPE DOC)

# ---- The .deb

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME rtrender)
set(CPACK_PACKAGE_CONTACT "The rt developers <rt@example.org>")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Renders JSON scenes and glTF, OBJ, PLY and STL models, through Vulkan or on
the CPU. Holds the rt program, and librtrender with its headers.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # Also runs ldconfig after installing.
set(CPACK_STRIP_FILES ON)

# dpkg-shlibdeps finds what is linked, but not the libraries that are opened at run time. Of
# those, OpenEXR's C++ library shares a package with its C library, and Vulkan is optional.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libmeshoptimizer2d")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
include(CPack)
