include ../study.mk
