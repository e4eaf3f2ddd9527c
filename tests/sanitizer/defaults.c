/* Linked into every program of a sanitized build, so that each reports our own leaks and not its libraries'. */

const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");
const char *leak_options(void) __asm__("__lsan_default_options");
const char *address_options(void) __asm__("__asan_default_options");
int keep_library(void *library) __asm__("dlclose");

/* These keep caches for the life of the process. */
const char *leak_suppressions(void)
{
    return "leak:libfontconfig\nleak:libdbus\nleak:_dri.so\nleak:libgallium\nleak:libEGL\nleak:libGLX\nleak:libLLVM\n"
           "leak:libasound\nleak:libX11\n"
           /* The C library's newlocale, which GnuTLS calls, does not free its copy of LOCPATH. */
           "leak:argz_add_sep\n";
}

const char *leak_options(void)
{
    return "print_suppressions=0";
}

/* When a loaded library's thread-local block happens to lie 16 bytes into a page, GCC 12's sanitizer reads its bounds
 * from a header that only glibc 2.19 wrote, and the search for leaks crashes. Mesa's does so in one layout of 256. */
const char *address_options(void)
{
    return "intercept_tls_get_addr=0";
}

/* A library that has been unloaded has no name to be known by, and its caches look like leaks. */
int keep_library(void *library)
{
    (void)library;
    return 0;
}
