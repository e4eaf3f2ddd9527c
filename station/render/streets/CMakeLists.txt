causeway_folder(USES base city draw view models)
