movenext_add_tool(movenext movenext/Main.cpp)
movenext_add_tool(movenext-cc movenext-cc/Main.cpp)
