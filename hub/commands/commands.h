/* The subcommands of causeway-hub. Each takes its own words, with its full name as argv[0], and returns the exit
 * status. */
#pragma once

#define DATA_FLAG_HELP "The folder of pupils and recordings (default: ~/.local/share/causeway)"

int command_generate(int argc, char **argv);
int command_serve(int argc, char **argv);
int command_reckon(int argc, char **argv);
int command_report(int argc, char **argv);
int command_import(int argc, char **argv);
int command_lessons(int argc, char **argv);
int command_check(int argc, char **argv);
int command_code(int argc, char **argv);
int command_export(int argc, char **argv);
int command_simulate(int argc, char **argv);
int command_replay(int argc, char **argv);
int command_recordings(int argc, char **argv);
int command_pupils(int argc, char **argv);
int command_backup(int argc, char **argv);
int command_restore(int argc, char **argv);
