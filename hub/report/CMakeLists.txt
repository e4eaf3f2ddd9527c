causeway_folder(USES base examiner recording)
