causeway_folder(USES
    base
    generate
)
