rough_loader: FLAGS = -I$(SOURCE_DIR)../..
rough_loader: $(wildcard $(SOURCE_DIR)../../formats/*protocol.h)
