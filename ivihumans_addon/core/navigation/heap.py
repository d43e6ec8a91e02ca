"""A binary min-heap for kernels, in which an entry's rank can be lowered.

`heap` holds indices into `nodes`, a record array with the fields `rank` and `slot`. A node's slot
is its place in the heap, or -1 once it has been popped.
"""

from ..arrays import Array
from ..kernels import inline_kernel


@inline_kernel
def sift_up(heap: Array, nodes: Array, slot: int, node: int) -> None:
    """Push a node, with the heap's size as `slot`; or, with its own, follow its lowered rank."""
    rank = nodes[node]["rank"]
    while slot > 0:
        above = heap[(slot - 1) >> 1]
        if nodes[above]["rank"] <= rank:
            break
        heap[slot], nodes[above]["slot"] = above, slot
        slot = (slot - 1) >> 1
    heap[slot], nodes[node]["slot"] = node, slot


@inline_kernel
def pop(heap: Array, nodes: Array, size: int) -> int:
    """Take out the node of the lowest rank."""
    first, slot = heap[0], 0
    while 2 * slot + 1 < size - 1:
        child = 2 * slot + 1
        if child + 1 < size - 1 and nodes[heap[child + 1]]["rank"] < nodes[heap[child]]["rank"]:
            child += 1
        heap[slot], nodes[heap[child]]["slot"] = heap[child], slot
        slot = child
    sift_up(heap, nodes, slot, int(heap[size - 1]))
    nodes[first]["slot"] = -1
    return int(first)
