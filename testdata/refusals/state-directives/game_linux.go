package game

//coro:state // refused
