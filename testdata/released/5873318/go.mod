module example

go 1.26.0

require github.com/corogen/corogen v0.0.0

replace github.com/corogen/corogen => ../../..
