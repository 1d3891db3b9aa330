#include "format/block.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

/* Beyond this, blocks that must wait go to a temporary file. */
#define MEMORY_LIMIT MIB(128)

struct error *block_pin(struct block *block)
{
	if (!block->data) {
		void *data = mmap(NULL, block->size, PROT_READ, MAP_PRIVATE, block->fd,
				  (off_t)block->offset);

		if (data == MAP_FAILED)
			return error_from_errno("cannot map offset %" PRIu64, block->offset);
		block->data = data;
	}
	block->pins++;
	return NULL;
}

struct error *block_map(int fd, u64 offset, size_t size, struct block **result)
{
	struct block *block = malloc(sizeof(*block));

	TRY_ALLOC(block);
	*block = (struct block){.size = size, .holds = 1, .fd = fd, .offset = offset};

	struct error *error = block_pin(block);

	if (error)
		free(block);
	else
		*result = block;
	return error;
}

static u8 *fresh_memory(void)
{
	void *data = mmap(NULL, BLOCK_STRIDE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	return data == MAP_FAILED ? NULL : data;
}

struct error *block_allocate(struct block_pool *pool, struct block **result)
{
	struct block *block = malloc(sizeof(*block));

	TRY_ALLOC(block);
	*block =
		(struct block){.size = BLOCK_STRIDE, .holds = 1, .pins = 1, .fd = -1, .pool = pool};
	block->data = pool->spare.count ? pool->spare.items[--pool->spare.count] : fresh_memory();
	if (!block->data) {
		free(block);
		return error_no_memory();
	}
	/* A second block shows that the input is large enough to repay huge pages. */
	if (pool->in_memory)
		madvise(block->data, block->size, MADV_HUGEPAGE);
	pool->in_memory += block->size;
	*result = block;
	return NULL;
}

static void give_back_memory(struct block *block)
{
	if (!VECTOR_PUSH(&block->pool->spare, block->data))
		munmap(block->data, block->size);
	block->pool->in_memory -= block->size;
	block->data = NULL;
}

/* If the disk will not take the block, it stays in memory. */
static void spill(struct block *block)
{
	struct block_pool *pool = block->pool;
	int fd = pool->spill_size ? pool->spill_fd : file_open_temporary();

	if (fd < 0)
		return;
	pool->spill_fd = fd;
	block->offset = pool->spill_size;
	pool->spill_size += block->size;
	if (lseek(fd, (off_t)block->offset, SEEK_SET) >= 0 &&
	    file_write(fd, block->data, block->size)) {
		give_back_memory(block);
		block->fd = fd;
	}
}

static void leave_memory(struct block *block)
{
	if (block->fd >= 0) {
		munmap(block->data, block->size);
		block->data = NULL;
	} else if (!block->holds) {
		give_back_memory(block);
	} else if (block->pool->in_memory > MEMORY_LIMIT) {
		spill(block);
	}
}

void block_release(struct block *block, bool pinned)
{
	if (!block)
		return;
	block->holds--;
	block->pins -= pinned;
	if (!block->pins && block->data)
		leave_memory(block);
	if (block->holds)
		return;
	if (block->pool && block->fd >= 0)
		fallocate(block->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)block->offset, (off_t)block->size);
	free(block);
}

void block_pool_free(struct block_pool *pool)
{
	VECTOR_EACH(&pool->spare, data)
		munmap(*data, BLOCK_STRIDE);
	VECTOR_FREE(&pool->spare);
	if (pool->spill_size)
		close(pool->spill_fd);
}
