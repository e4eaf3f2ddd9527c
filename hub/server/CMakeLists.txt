causeway_folder(USES
    base
    demo
    import
    school
    traffic
    transport
)
