//go:build other

package main

type Failure = any
