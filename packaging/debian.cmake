# CPack runs this on the staged files, to add what Debian's policy asks for beyond a plain install.
set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
set(documents "${usr}/share/doc/yoke")

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${documents}/changelog" "yoke (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built with CPack. The git log of the source lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
file(WRITE "${documents}/copyright" "Yoke's source states no licence, and this package adds none.\n")
configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${usr}/share/lintian/overrides/yoke" COPYONLY)
execute_process(COMMAND gzip -9n "${documents}/changelog" "${usr}/share/man/man1/yoke.1" COMMAND_ERROR_IS_FATAL ANY)
# Whatever the umask of the person who packs it.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
