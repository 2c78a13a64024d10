# cmake -DFILES=a;b -DOUTPUT=c -P embed_files.cmake writes the table that builtin.h declares.
set(source "#include \"import/builtin.h\"\n\nconst BuiltinFile builtin_files[] = {\n")
foreach(path ${FILES})
  get_filename_component(name ${path} NAME)
  file(SIZE ${path} size)
  file(READ ${path} digits HEX)
  # A string compiles many times faster than a list of numbers.
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  string(APPEND source "    {\"${name}\", (const uint8_t *)\"${escaped}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
