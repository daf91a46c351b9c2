//go:build !purego && !race

#include "go_asm.h"
#include "textflag.h"

// COPY_AND_COMPARE copies a vector of a value, and adds to Y0 the masked bits that differ.
#define COPY_AND_COMPARE(offset) \
	VMOVDQU (SI)(offset*1), Y1     \
	VPXOR   (BX)(offset*1), Y1, Y2 \
	VMOVDQU Y1, (DI)(offset*1)     \
	VPAND   (DX)(offset*1), Y2, Y2 \
	VPOR    Y2, Y0, Y0

// func copyByVectors(data, old, mask *byte, size, dataStep, count uintptr, sources []Addr) int
TEXT ·copyByVectors(SB), NOSPLIT, $0-80
	MOVQ  data+0(FP), DI
	MOVQ  old+8(FP), BX
	MOVQ  mask+16(FP), DX
	MOVQ  size+24(FP), CX
	MOVQ  dataStep+32(FP), R13
	MOVQ  sources_base+48(FP), R9
	XORL  R11, R11                   // the index of the source
	LEAQ  -const_vectorSize(CX), R12 // the offset of the last vector, which may overlap the one before
	VPXOR Y0, Y0, Y0                 // which stays 0 until a value differs

source:
	MOVQ (R9)(R11*8), SI
	MOVQ count+40(FP), R10

value:
	// Values that were made together mostly lie side by side.
	PREFETCHT0 1024(SI)
	PREFETCHT0 1024(BX)
	XORL       AX, AX

vector:
	COPY_AND_COMPARE(AX)
	ADDQ $const_vectorSize, AX
	CMPQ AX, R12
	JB   vector
	COPY_AND_COMPARE(R12)

	VPTEST Y0, Y0
	JNZ    done
	ADDQ   CX, SI
	ADDQ   CX, BX
	ADDQ   R13, DI
	DECQ   R10
	JNZ    value
	INCQ   R11
	CMPQ   R11, sources_len+56(FP)
	JB     source

done:
	VZEROUPPER
	MOVQ R11, ret+72(FP)
	RET

// func detectAVX2() bool
TEXT ·detectAVX2(SB), NOSPLIT, $0-1
	MOVB $0, ret+0(FP)
	XORL AX, AX
	CPUID
	CMPL AX, $7        // the highest leaf
	JB   no

	MOVL $1, AX
	CPUID
	BTL  $27, CX // OSXSAVE
	JCC  no

	XORL CX, CX
	XGETBV
	ANDL $6, AX // the operating system saves the vector registers
	CMPL AX, $6
	JNE  no

	MOVL  $7, AX
	XORL  CX, CX
	CPUID
	BTL   $5, BX
	SETCS ret+0(FP)

no:
	RET
