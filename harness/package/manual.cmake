# Writes the man page from the program's own help, so that the two cannot differ:
#   cmake -DPROGRAM=build/poolbench -DOUTPUT=poolbench.1 -P harness/package/manual.cmake
cmake_policy(VERSION 3.20)

# Sets `variable` to what the program prints, as roff text that begins with a line break.
function(ask variable)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${text}" text)
  string(REPLACE "\\" "\\e" text "\n${text}\n")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "…" "..." text "${text}")
  string(REPLACE "\n." "\n\\&." text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# An indented line is a term and its meaning, or else an example. The rest is running text.
function(lay_out variable)
  string(REGEX REPLACE "\n  +([^ \n]+( [^ \n]+)*)  +" "\n.TP\n.B \\1\n" text "${${variable}}")
  string(REGEX REPLACE "\n  +([^\n]+)" "\n.RS 2\n\\1\n.RE" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(REPLACE "\n.PP\n.TP" "\n.TP" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

ask(version --version)
string(STRIP "${version}" version)
string(TIMESTAMP date "%Y-%m-%d" UTC)
ask(overview --help)
string(REGEX MATCHALL "\n  [a-z]+  " commands "${overview}")
string(REGEX REPLACE "\nUsage: [^\n]*\n" "" overview "${overview}")
lay_out(overview)
set(page ".TH POOLBENCH 1 ${date} \"${version}\"
.nh
.ad l
.SH NAME
poolbench \\- measure thread pools and compare them
.SH SYNOPSIS
.B poolbench
COMMAND [OPTION...]
.SH DESCRIPTION${overview}.SH COMMANDS
")

foreach(command ${commands})
  string(STRIP "${command}" command)
  ask(help ${command} --help)
  string(REGEX REPLACE "\nHelp Options:\n[^\n]*\n" "" help "${help}")
  string(REPLACE "\nApplication Options:" "" help "${help}")
  string(REGEX REPLACE "^\nUsage:\n +([^\n]*)\n" ".SS \\1" help "${help}")
  lay_out(help)
  string(APPEND page "${help}")
endforeach()

string(APPEND page ".SH FILES
Under the prefix that holds the program:
.TP
.I share/doc/poolbench
The manual, and examples of plug\\-ins and of the library.
.TP
.I share/poolbench/suites
The shipped suites, to copy and edit.
.SH SEE ALSO
.BR gnuplot (1),
.BR lstopo (1)
")
file(WRITE ${OUTPUT} "${page}")
