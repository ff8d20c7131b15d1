#include "render/cyt-mesh-pages.h"

#include <string.h>

#include "render/cyt-vertex-array.h"

#define PAGE_VERTICES (32 * 1024)
#define PAGE_INDICES (3 * PAGE_VERTICES)
/* A mesh that would take more of a page than this gets one of its own. */
#define LARGEST_SHARE 4
/* A page that is emptier than this is given up, and its meshes are uploaded again. */
#define SMALLEST_SHARE_IN_USE 4

/* What each vertex has after its position, in this order. */
typedef enum
{
  HAS_NORMAL = 1 << 0,
  HAS_COLOR = 1 << 1,
  HAS_TEX_COORD = 1 << 2,
  N_FORMATS = 1 << 3,
} Format;

typedef struct
{
  guint vertices, indices;
} Amount;

/* It is only ever added to at its end, which a driver can do without waiting for the GPU. */
typedef struct
{
  CytVertexArray array;
  Format format;
  gsize stride;
  Amount filled, in_use;
} Page;

typedef struct
{
  Page *page; /* holds a reference */
  guint first_index;
  Amount size;
} Entry;

struct _CytMeshPages
{
  GHashTable *entries; /* holds a reference on each mesh */
  Page *open[N_FORMATS];
  const Page *bound;
  GLuint placings;
  gboolean has_base_instance, has_grown;
};

static void
unref_page (Page *page)
{
  g_rc_box_release_full (page, (GDestroyNotify) cyt_vertex_array_clear);
}

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  entry->page->in_use.vertices -= entry->size.vertices;
  entry->page->in_use.indices -= entry->size.indices;
  unref_page (entry->page);
  g_free (entry);
}

CytMeshPages *
cyt_mesh_pages_new (void)
{
  CytMeshPages *self = g_new0 (CytMeshPages, 1);

  self->entries = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) cyt_mesh_unref, free_entry);
  self->has_base_instance = epoxy_has_gl_extension ("GL_ARB_base_instance");
  glGenBuffers (1, &self->placings);
  return self;
}

void
cyt_mesh_pages_free (CytMeshPages *self)
{
  g_hash_table_unref (self->entries);
  for (guint i = 0; i < G_N_ELEMENTS (self->open); i++)
    g_clear_pointer (&self->open[i], unref_page);
  glDeleteBuffers (1, &self->placings);
  g_free (self);
}

/* Uploading */

static void
point_at_placings (const CytMeshPages *self, guint first)
{
  glBindBuffer (GL_ARRAY_BUFFER, self->placings);
  for (guint i = 0; i < CYT_PLACING_VECTORS; i++)
    cyt_vertex_array_point (CYT_ATTRIBUTE_PLACING + i, 4, sizeof (CytPlacing),
                            first * sizeof (CytPlacing) + i * sizeof (float[4]));
}

static Page *
new_page (const CytMeshPages *self, Format format, Amount capacity)
{
  const gsize normal = sizeof (CytVec3),
              color = normal + (format & HAS_NORMAL ? sizeof (CytVec3) : 0),
              tex_coord = color + (format & HAS_COLOR ? sizeof (CytVec3) : 0);
  Page *page = g_rc_box_new0 (Page);

  page->format = format;
  page->stride = tex_coord + (format & HAS_TEX_COORD ? sizeof (CytVec2) : 0);
  cyt_vertex_array_init (&page->array);
  cyt_vertex_array_point (CYT_ATTRIBUTE_POSITION, 3, page->stride, 0);
  if (format & HAS_NORMAL)
    cyt_vertex_array_point (CYT_ATTRIBUTE_NORMAL, 3, page->stride, normal);
  if (format & HAS_COLOR)
    cyt_vertex_array_point (CYT_ATTRIBUTE_COLOR, 3, page->stride, color);
  if (format & HAS_TEX_COORD)
    cyt_vertex_array_point (CYT_ATTRIBUTE_TEX_SOURCE, 2, page->stride, tex_coord);
  else
    cyt_vertex_array_point (CYT_ATTRIBUTE_TEX_SOURCE, 3, page->stride, 0);
  glBufferData (GL_ARRAY_BUFFER, capacity.vertices * page->stride, NULL, GL_STATIC_DRAW);
  glBufferData (GL_ELEMENT_ARRAY_BUFFER, capacity.indices * sizeof (guint32), NULL, GL_STATIC_DRAW);

  point_at_placings (self, 0);
  for (guint i = 0; i < CYT_PLACING_VECTORS; i++)
    glVertexAttribDivisor (CYT_ATTRIBUTE_PLACING + i, 1);
  return page;
}

/* Returns: (transfer full) */
static Page *
find_room (CytMeshPages *self, Format format, Amount size)
{
  Page **open = &self->open[format];

  if (size.vertices > PAGE_VERTICES / LARGEST_SHARE || size.indices > PAGE_INDICES / LARGEST_SHARE)
    return new_page (self, format, size);

  if (*open == NULL || (*open)->filled.vertices + size.vertices > PAGE_VERTICES
      || (*open)->filled.indices + size.indices > PAGE_INDICES)
    {
      g_clear_pointer (open, unref_page);
      *open = new_page (self, format, (Amount){ PAGE_VERTICES, PAGE_INDICES });
    }
  return g_rc_box_acquire (*open);
}

/* Normals are unpacked, since some GPUs are slow to read vectors not aligned to four bytes. */
static void
append_vertices (const Page *page, const CytMesh *mesh)
{
  g_autofree guint8 *vertices = g_malloc_n (mesh->n_vertices, page->stride);
  guint8 *end = vertices;

  for (guint i = 0; i < mesh->n_vertices; i++)
    {
      end = mempcpy (end, &mesh->positions[i], sizeof (CytVec3));
      if (mesh->normals != NULL)
        end = mempcpy (end, (CytVec3[]){ cyt_normal_unpack (mesh->normals[i]) }, sizeof (CytVec3));
      if (mesh->colors != NULL)
        end = mempcpy (end, &mesh->colors[i], sizeof (CytVec3));
      if (mesh->tex_coords != NULL)
        end = mempcpy (end, &mesh->tex_coords[i], sizeof (CytVec2));
    }
  glBufferSubData (GL_ARRAY_BUFFER, page->filled.vertices * page->stride, end - vertices, vertices);
}

/* ES 3.0 cannot add a base to them as it draws. */
static void
append_indices (const Page *page, const CytMesh *mesh)
{
  g_autofree guint32 *indices = g_new (guint32, mesh->n_indices);

  for (guint i = 0; i < mesh->n_indices; i++)
    indices[i] = page->filled.vertices + mesh->indices[i];
  glBufferSubData (GL_ELEMENT_ARRAY_BUFFER, page->filled.indices * sizeof (guint32),
                   mesh->n_indices * sizeof (guint32), indices);
}

static Entry *
upload (CytMeshPages *self, const CytMesh *mesh)
{
  const Format format = (mesh->normals != NULL ? HAS_NORMAL : 0)
                        | (mesh->colors != NULL ? HAS_COLOR : 0)
                        | (mesh->tex_coords != NULL ? HAS_TEX_COORD : 0);
  const Amount size = { mesh->n_vertices, mesh->n_indices };
  Page *page = find_room (self, format, size);
  const Entry entry = { page, page->filled.indices, size };

  cyt_vertex_array_bind (&page->array);
  append_vertices (page, mesh);
  append_indices (page, mesh);

  page->filled.vertices += size.vertices;
  page->filled.indices += size.indices;
  page->in_use.vertices += size.vertices;
  page->in_use.indices += size.indices;
  self->bound = page;
  self->has_grown = TRUE;
  return g_memdup2 (&entry, sizeof entry);
}

/* Drawing */

void
cyt_mesh_pages_begin (CytMeshPages *self, const CytRuns *runs)
{
  static_assert (sizeof (CytPlacing) == CYT_PLACING_VECTORS * sizeof (float[4]));

  glBindBuffer (GL_ARRAY_BUFFER, self->placings);
  glBufferData (GL_ARRAY_BUFFER, runs->placings->len * sizeof (CytPlacing), runs->placings->data,
                GL_STREAM_DRAW);
  self->bound = NULL;
}

void
cyt_mesh_pages_draw (CytMeshPages *self, const CytRun *run)
{
  static const GLenum modes[] = { [CYT_MESH_POINTS] = GL_POINTS,
                                  [CYT_MESH_LINES] = GL_LINES,
                                  [CYT_MESH_TRIANGLES] = GL_TRIANGLES };
  Entry *entry = g_hash_table_lookup (self->entries, run->mesh);

  if (entry == NULL)
    {
      entry = upload (self, run->mesh);
      g_hash_table_insert (self->entries, cyt_mesh_ref (run->mesh), entry);
    }
  if (entry->page != self->bound)
    cyt_vertex_array_bind (&entry->page->array);
  self->bound = entry->page;

  GLenum mode = modes[run->mesh->kind];
  gconstpointer start = GSIZE_TO_POINTER (entry->first_index * sizeof (guint32));

  if (self->has_base_instance)
    glDrawElementsInstancedBaseInstance (mode, entry->size.indices, GL_UNSIGNED_INT, start,
                                         run->count, run->first);
  else
    {
      point_at_placings (self, run->first);
      glDrawElementsInstanced (mode, entry->size.indices, GL_UNSIGNED_INT, start, run->count);
    }
}

/* Sweeping */

gboolean
cyt_mesh_pages_have_grown (const CytMeshPages *self)
{
  return self->has_grown;
}

static gboolean
is_unused (gpointer mesh, gpointer entry, gpointer user_data)
{
  return cyt_mesh_has_one_owner (mesh);
}

static gboolean
pins_a_sparse_page (gpointer mesh, gpointer data, gpointer user_data)
{
  const CytMeshPages *self = user_data;
  const Page *page = ((const Entry *) data)->page;

  return page != self->open[page->format]
         && page->in_use.vertices < page->filled.vertices / SMALLEST_SHARE_IN_USE
         && page->in_use.indices < page->filled.indices / SMALLEST_SHARE_IN_USE;
}

void
cyt_mesh_pages_sweep (CytMeshPages *self)
{
  if (g_hash_table_foreach_remove (self->entries, is_unused, NULL) > 0)
    g_hash_table_foreach_remove (self->entries, pins_a_sparse_page, self);
  self->has_grown = FALSE;
}
