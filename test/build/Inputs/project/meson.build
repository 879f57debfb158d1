project('user', 'cpp', default_options: ['cpp_std=c++17', 'werror=true'])

headers = include_directories('net/include')
net = static_library('net', 'net/net.cpp', 'net/plain.cpp',
                     include_directories: headers, cpp_args: '-DSTEP=1')
generated = configure_file(input: 'app/generated.cpp.in', output: 'generated.cpp', copy: true)
executable('program', 'app/main.cpp', generated,
           include_directories: headers, cpp_args: '-DGENERATED=40', link_with: net)
