/* The system's clocks, in seconds. Only a driver reads them; whatever it drives takes the time as an argument. */
#ifndef TL_PROTO_CLOCK_H
#define TL_PROTO_CLOCK_H

/* Monotonic. */
double tl_now(void);

/* Since 1970. It may jump. */
double tl_date(void);

#endif
