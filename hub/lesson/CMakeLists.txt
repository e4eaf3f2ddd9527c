causeway_folder(USES base city examiner motion scenario school sync teaching traffic)
