# The classes are for the oldest release that is supported. javac is too slow to run in a guest.
ifneq ($(shell command -v javac),)
SAMPLES += java/Points.class
java/Points.class: $(wildcard $(SOURCE_DIR)java/*.java)
	javac --release 11 -encoding UTF-8 -d java $^
endif
$(call variant,hotspot-moved,hotspot-future.c,-DVERSION=17)
