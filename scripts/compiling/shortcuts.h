/* Included before the compiled rules: quicker forms of two calls that mypyc makes all the time.

   Events, sheets and plans are msgspec Structs, from modules that are not compiled. The interpreter remembers
   where a Struct keeps each field, and which class a module's name stands for, but mypyc looks both up at
   every use. Here they are remembered. The answers are the same, so long as no module rebinds a class. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#ifndef Py_GIL_DISABLED /* the memory below has no lock of its own */

#define PLACES 8192

/* One copy for all the files, since the processor's caches are what the compiled rules run short of. */
#ifdef __GNUC__
#define SHARED __attribute__((weak))
#else
#define SHARED static
#endif

typedef struct {
    PyObject *name;
    unsigned int version; /* of the object's class. Python gives a class a new one when it is changed */
    int offset;           /* of the field in such an object, or 0 */
    PyObject *module;     /* if the object is one, and the name stands for a class there: */
    PyObject *kind;
} Place;

SHARED Place places[PLACES];

static inline Place *place_of(PyObject *object, PyObject *name) {
    size_t mixed = Py_TYPE(object)->tp_version_tag * 37 + ((size_t)name >> 4) + ((size_t)name >> 13);
    return &places[mixed % PLACES];
}

static inline void keep(Place *place, Place found) {
    Place old = *place;
    Py_INCREF(found.name);
    Py_XINCREF(found.module);
    Py_XINCREF(found.kind);
    *place = found;
    Py_XDECREF(old.name);
    Py_XDECREF(old.module);
    Py_XDECREF(old.kind);
}

static inline int offset_of(PyTypeObject *type, PyObject *name) {
    PyObject *found = type->tp_getattro == PyObject_GenericGetAttr ? _PyType_Lookup(type, name) : NULL;
    if (!found || !Py_IS_TYPE(found, &PyMemberDescr_Type) || !PyType_IsSubtype(type, PyDescr_TYPE(found)))
        return 0;
    PyMemberDef *field = ((PyMemberDescrObject *)found)->d_member;
    return field->type == T_OBJECT_EX ? (int)field->offset : 0;
}

SHARED Py_NO_INLINE PyObject *read_and_remember(PyObject *object, PyObject *name) {
    PyObject *value = PyObject_GetAttr(object, name);
    if (!value || !PyUnicode_CheckExact(name) || !Py_TYPE(object)->tp_version_tag)
        return value;
    int is_a_kind = PyModule_CheckExact(object) && PyType_Check(value);
    int offset = offset_of(Py_TYPE(object), name);
    PyObject *module = is_a_kind ? object : NULL, *kind = is_a_kind ? value : NULL;
    Place found = {name, Py_TYPE(object)->tp_version_tag, offset, module, kind};
    keep(place_of(object, name), found);
    return value;
}

static inline PyObject *remembered(Place *place, PyObject *object, PyObject *name) {
    if (place->name != name || place->version != Py_TYPE(object)->tp_version_tag)
        return NULL;
    if (place->offset)
        return *(PyObject **)((char *)object + place->offset);
    return place->module == object ? place->kind : NULL;
}

/* Each line of the rules keeps the first place that it used, since most lines meet only one class. */
SHARED Py_NO_INLINE PyObject *read_attribute(Place *own, PyObject *object, PyObject *name) {
    PyObject *value = remembered(own, object, name);
    if (value)
        return Py_NewRef(value);
    Place *place = place_of(object, name);
    if (place->name != name || place->version != Py_TYPE(object)->tp_version_tag)
        return read_and_remember(object, name);
    if (!(value = remembered(place, object, name)))
        return PyObject_GetAttr(object, name);
    Py_INCREF(value);
    if (!own->name)
        keep(own, *place);
    return value;
}

static inline int truth_of(PyObject *object) {
    if (object == Py_None)
        return 0;
    return PyDict_CheckExact(object) ? PyDict_GET_SIZE(object) != 0 : PyObject_IsTrue(object);
}

#ifdef __GNUC__
#define PyObject_GetAttr(object, name) ({ static Place own; read_attribute(&own, (PyObject *)(object), name); })
#else
#define PyObject_GetAttr(object, name) read_attribute(place_of((PyObject *)(object), name), (PyObject *)(object), name)
#endif
#define PyObject_IsTrue(object) truth_of(object)

#endif
