add_subdirectory(Frontend)
add_subdirectory(Driver)
