rough_loader: FLAGS = -I$(SOURCE_DIR)../../runtime/include
rough_loader: $(wildcard $(SOURCE_DIR)../../runtime/include/spile/*protocol.h)
