/* What causeway-calib can do. Each takes its own command line and returns the exit status. */
#pragma once

int task_calibrate(int argc, char **argv);
int task_list(int argc, char **argv);
int task_test(int argc, char **argv);
int task_screens(int argc, char **argv);
int task_profile(int argc, char **argv);
