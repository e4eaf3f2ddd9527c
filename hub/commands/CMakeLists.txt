causeway_folder(USES
    base
    generate
    import
    server
    reckon
)
