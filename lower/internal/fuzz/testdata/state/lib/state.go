package lib

//coro:state
