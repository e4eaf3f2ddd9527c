causeway_folder(USES examiner record school sync)
