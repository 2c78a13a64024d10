// Stands in for every shader: compiling the real ones for each failure would take long.
#version 460

void main() {}
