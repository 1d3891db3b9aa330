/* libanyperf: reads Linux profiles from any machine. */
#ifndef ANYPERF_H
#define ANYPERF_H

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "MAJOR.MINOR.PATCH". The text is static. */
const char *anyperf_version(void);

#ifdef __cplusplus
}
#endif

#endif
