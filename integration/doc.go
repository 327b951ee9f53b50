// Package integration holds tests only: third-party libraries doing their work on minired and on real Redis.
// It is a module of its own, so that minired's importers never inherit those libraries.
package integration
