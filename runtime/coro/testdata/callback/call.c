extern void calledFromC(void);

void call_back(void) { calledFromC(); }
