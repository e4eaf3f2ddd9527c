/* The subcommands of causeway-hub. Each takes its own words, with its full name as argv[0], and returns the exit
 * status. */
#pragma once
int command_generate(int argc, char **argv);
int command_serve(int argc, char **argv);
int command_reckon(int argc, char **argv);
int command_import(int argc, char **argv);
int command_check(int argc, char **argv);
int command_code(int argc, char **argv);
int command_export(int argc, char **argv);
int command_simulate(int argc, char **argv);
