//go:build !purego && !race

#include "go_asm.h"
#include "textflag.h"

// AHEAD is how far on to fetch. Values that were made together mostly lie side by side.
#define AHEAD 1024

// MOVE_AND_COMPARE copies the bytes at offset+AX of a value, and adds to X0 the masked bits that differ.
#define MOVE_AND_COMPARE(MOVE, offset) \
	MOVE offset(SI)(AX*1), X1 \
	MOVE offset(BX)(AX*1), X2 \
	MOVE offset(DX)(AX*1), X3 \
	MOVE X1, offset(DI)(AX*1) \
	PXOR X1, X2               \
	PAND X3, X2               \
	POR  X2, X0

// func copyByVectors(data, old, mask *byte, size, dataStep uintptr, from *Sources) int
TEXT ·copyByVectors(SB), NOSPLIT, $0-56
	MOVQ data+0(FP), DI
	MOVQ old+8(FP), BX
	MOVQ mask+16(FP), DX
	MOVQ size+24(FP), CX
	MOVQ dataStep+32(FP), R13
	MOVQ from+40(FP), R8
	MOVQ Sources_List(R8), R9
	XORL R10, R10             // i*Step
	XORL R11, R11             // i
	MOVQ CX, R12
	ANDQ $-32, R12            // where the pairs of vectors end
	PXOR X0, X0               // which stays 0 until a value differs

value:
	MOVQ  (R9), SI
	ADDQ  R10, SI
	XORL  AX, AX
	TESTQ R12, R12
	JZ    vector

pair:
	PREFETCHT0 AHEAD(SI)(AX*1)
	PREFETCHT0 AHEAD(BX)(AX*1)
	MOVE_AND_COMPARE(MOVOU, 0)
	MOVE_AND_COMPARE(MOVOU, 16)
	ADDQ $32, AX
	CMPQ AX, R12
	JB   pair

vector:
	TESTQ $16, CX
	JZ    word
	MOVE_AND_COMPARE(MOVOU, 0)
	ADDQ  $16, AX

word:
	TESTQ $8, CX
	JZ    test
	MOVE_AND_COMPARE(MOVQ, 0)

test:
	PXOR     X1, X1
	PCMPEQB  X0, X1
	PMOVMSKB X1, AX
	CMPL     AX, $0xffff
	JNE      done
	ADDQ     R13, DI
	ADDQ     CX, BX
	ADDQ     Sources_ListStep(R8), R9
	ADDQ     Sources_Step(R8), R10
	INCQ     R11
	CMPQ     R11, Sources_Count(R8)
	JB       value

done:
	MOVQ R11, ret+48(FP)
	RET
