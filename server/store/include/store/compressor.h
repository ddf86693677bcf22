/* Working memory for compressing, which takes longer to set up than a small message takes to compress. */
#ifndef TL_STORE_COMPRESSOR_H
#define TL_STORE_COMPRESSOR_H

typedef struct ZSTD_CCtx_s tl_compressor;

/* One thread uses it at a time. Destroying takes NULL too. */
tl_compressor *tl_compressor_create(void);
void tl_compressor_destroy(tl_compressor *compressor);

#endif
