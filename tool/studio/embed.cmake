# Writes OUTPUT, which defines the jk_assets of assets.h from the text files in FILES.
set(source "#include \"studio/assets.h\"\n\nconst jk_asset jk_assets[] = {\n")
foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME name)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND source "    {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
