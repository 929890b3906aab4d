//! C.

use super::check;

#[test]
fn prototypes_lead_to_definitions() {
    check(
        r#"
//- include/lib/api.h
BEGIN_DECLS

typedef struct store store;
API(int) store_put(store *s, const char *format, ...) PRINTF_LIKE(2, 3);
EXPORT store *store_open(void);
//- src/store.c
#include <lib/api.h>
struct store { int «count»count; };
static int «own»helper(void) { return 0; }
int «put»store_put(store *s, const char *format, ...) { return s->‹count›count + ‹own›helper(); }
store *«open»store_open(void) { return 0; }
//- src/main.c
#include "lib/api.h"
static int «other»helper(void) { return 1; }
int main(void) { return ‹put›store_put(‹open›store_open(), "") + ‹other›helper(); }
"#,
    );
}

#[test]
fn fields_and_macros() {
    check(
        r#"
//- a.c
typedef struct { int «x»x; union { int «inner»inner; }; } point;
struct line { point ends[2]; int «other»x; };
enum { «red»RED };
int «draw»draw(int color);
#define «twice»TWICE(«argument»a) (‹draw›draw(‹argument›a) + 1)
void f(struct line *l, void *p) {
    point all[] = { { .‹x›x = ‹red›RED } };
    ‹twice›TWICE(l->ends[0].‹x›x + l->‹other›x + ((point *)p)->‹inner›inner);
}
"#,
    );
}

#[test]
fn a_usual_build_is_preferred() {
    check(
        r#"
//- a.h
#if defined(_WIN32) || defined(STRICT)
# define SEP 1
#else
# define «sep»SEP 2
#endif
#ifdef SYSTEM_POLL
# include <poll.h>
#else
struct pollfd { int fd; };
#endif
//- a.c
#include "a.h"
int f(struct pollfd *p) { return ‹sep~›SEP + p->‹›fd; }
"#,
    );
}

#[test]
fn the_guards_of_a_header_are_no_conditions() {
    check(
        r#"
//- a.h
#ifndef A_UNIX_H
#define A_UNIX_H
#ifdef __cplusplus
extern "C" {
#endif
#ifdef _WIN32
#define HANDLE long
#else
#define «usual»HANDLE int
#endif
#ifdef __cplusplus
}
#endif
#endif
//- a.c
#include "a.h"
‹usual~›HANDLE handle;
"#,
    );
}

#[test]
fn macros_among_fields_and_enumerators() {
    check(
        r#"
//- win.h
typedef long file_t;
//- unix.h
typedef int «file»file_t;
#define PRIVATE_FIELDS int «fd»fd;
//- a.h
#ifdef _WIN32
#include "win.h"
#else
#include "unix.h"
#endif
#define HANDLE_FIELDS \
  /* What the \
     user keeps. */ \
  void* «data»data; \
  PRIVATE_FIELDS
#define Header int «tag»tag; int mark
union any {
  ALL_TYPES(XX)
};
UNUSED(static void «wrapped»update(struct stream *s, int now)) {}
struct stream {
  HANDLE_FIELDS
  int «size»size;
  Header;
};
typedef enum {
#define XX(name) name,
  ERRORS(XX)
#undef XX
  «last»LAST
} «error»error_t;
//- a.c
#include "a.h"
‹error›error_t f(struct stream *s, ‹file~›file_t file) { s->‹data›data, s->‹fd›fd, s->‹size›size, s->‹tag›tag; ‹wrapped›update(s, 0); return ‹last›LAST; }
"#,
    );
}

#[test]
fn nested_designators() {
    check(
        r#"
//- a.c
struct point { int «x»x; };
struct line { struct point «from»from; };
struct shape { struct line «edge»edge; int x; };
struct shape a = { .‹edge›edge.‹from›from.‹x›x = 1 }, b = { .edge.from = { .‹x›x = 2 } };
"#,
    );
}
