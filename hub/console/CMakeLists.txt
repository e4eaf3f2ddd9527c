causeway_folder(USES atlas base city examiner export pupils recording report scenario server study sync tables teaching web PACKAGES libqrencode)
