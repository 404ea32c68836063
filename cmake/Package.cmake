# The Debian package, which `cpack` makes of what Install.cmake installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The starquake developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D seismic wave simulator for cores and GPUs")
set(CPACK_PACKAGE_DESCRIPTION
    "It solves the elastic, viscoelastic or acoustic equations by finite differences,
and writes seismograms, maps of shaking and a report. It comes with a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/carried)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin")
include(CPack)
