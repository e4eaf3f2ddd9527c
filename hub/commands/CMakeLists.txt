causeway_folder(USES
    base
    demo
    generate
    import
    server
    reckon
)
