//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func prefetch(first *record, due uint64, next *page)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ first+0(FP), SI
	MOVQ due+8(FP), CX

frames:
	XORL       DX, DX // or the search would wait for the old DX
	TZCNTQ     CX, DX // quicker than BSF on AMD, and a processor without it takes it for BSF
	IMUL3Q     $record__size, DX, DX
	MOVQ       (record_top+8)(SI)(DX*1), AX
	PREFETCHT0 (AX)
	LEAQ       -1(CX), AX
	ANDQ       AX, CX
	JNZ        frames

	MOVQ  next+16(FP), SI
	TESTQ SI, SI
	JZ    done
	LEAQ  const_pageSize(SI), DI

lines:
	PREFETCHT0 (SI)
	PREFETCHT0 64(SI)
	ADDQ       $128, SI
	CMPQ       SI, DI
	JB         lines

done:
	RET
