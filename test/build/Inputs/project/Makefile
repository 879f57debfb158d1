CXXFLAGS = -std=c++17 -Wall -Werror -MMD -MP -Inet/include -DSTEP=1 -DGENERATED=40
objects = app/main.o app/generated.o net/net.o net/plain.o

program: $(objects)
	$(CXX) $^ -o $@

%.cpp: %.cpp.in
	cp $< $@

.SECONDARY:
-include $(objects:.o=.d)
